"""Every measure and every option of a distance, with parameters that suit sketches."""

MEASURES = [
    "dtw",
    "wdtw:0.1",
    "adtw:200",
    "erp:100",
    "lcss:40",
    "edr:40",
    "msm:20",
    "twe:0.5:20",
    "frechet",
    "soft-dtw:500",
    "soft-dtw-divergence:500",
]
STEPS = ["symmetric2", "asymmetric", "symmetricP05", "symmetricP1", "symmetricP2"]

DISTANCES = [
    *(f"--measure {measure}" for measure in MEASURES),
    *(f"--steps {steps}" for steps in STEPS),
    "--normalised",
    "--independent",
    "--weights 3,0.5",
    "--window itakura:3",
    "--measure erp:100 --window 20% --normalised --weights 1,2",
]
