// The one place that drives Google Benchmark.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <fstream>

#include "harness/kind.hpp"

namespace sketchwarp::harness {
namespace {

class MeanTime : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context&) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
        const auto calls = static_cast<double>(runs.front().iterations);
        real = runs.front().real_accumulated_time / calls;
        cpu = runs.front().cpu_accumulated_time / calls;
    }

    double real = 0;
    /// Of all threads together.
    double cpu = 0;
};

long preemptions() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nivcsw;
}

/// How long this program's threads have been ready to run but without a core. NaN if the kernel keeps no such count.
double seconds_waited() {
    double total = NAN;
    std::error_code absent;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", absent)) {
        double running = 0;
        double waiting = 0;
        if (std::ifstream(thread.path() / "schedstat") >> running >> waiting)
            total = std::fmax(total, 0) + 1e-9 * waiting;
    }
    return total;
}

}  // namespace

double Measurement::time(const std::function<void()>& body) {
    std::exception_ptr failure;
    const auto loop = [&](benchmark::State& state) {
        try {
            while (state.KeepRunning()) body();
        } catch (...) {
            failure = std::current_exception();
            state.SkipWithError("the body threw");
        }
    };
    // To Google Benchmark a time of 0 means its own default, half a second.
    const double least = std::max(min_seconds, 1e-9);
    benchmark::RegisterBenchmark("measurement", loop)
        ->MinTime(least)
        ->Repetitions(1)
        ->UseRealTime()
        ->MeasureProcessCPUTime();
    const long preempted_before = preemptions();
    const double waited_before = seconds_waited();
    const auto start = std::chrono::steady_clock::now();
    MeanTime reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, "measurement");
    benchmark::ClearRegisteredBenchmarks();
    if (failure) std::rethrow_exception(failure);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (const double waited = seconds_waited() - waited_before; !std::isnan(waited))
        measures.set("busy", waited > 0.1 * elapsed.count() ? "true" : "false");
    // Time that went to other programs is not the body's, and would weigh most on the longest points.
    return preemptions() > preempted_before ? std::min(reporter.real, reporter.cpu) : reporter.real;
}

}  // namespace sketchwarp::harness
