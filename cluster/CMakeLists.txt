sketchwarp_module(cluster sketchwarp_search sketchwarp_metrics sketchwarp_kernels sketchwarp_elastic sketchwarp_simd
                  sketchwarp_core fmt::fmt)
sketchwarp_optimise(sketchwarp_cluster 1)
