// The vector half of the tiled scan: one window a lane, with the arithmetic of vision/integral.cpp.
#include "sketchwarp/cascade.hpp"
#include "vision/vector/integrate.hpp"

namespace sketchwarp {
namespace vision::SKETCHWARP_ISA {
namespace {

template <Form form>
[[gnu::always_inline]] inline Floats feature_values(const PlacedNode& node, const std::uint32_t* origin) {
    if constexpr (form == Form::general) {
        const auto term = [&](int i) {
            return to_floats(rectangle_sums(origin, node.corners + 4 * i)) * Floats(node.weights[i]);
        };
        return term(0) + term(1) + term(2);
    } else {
        return to_floats(
            combine<form>([&](int corner) { return Words::load_unaligned(origin + node.corners[corner]); }));
    }
}

/// Several spans at once, which share the reading of each node.
template <int count>
class SpanGroup {
public:
    SpanGroup(const Spans& spans, std::size_t first) : passed_(spans.passed + first) {
        each_span([&](int i) {
            origins_[i] = spans.integrals + spans.origins[first + i];
            gains_[i] = Floats::load_unaligned(spans.gains + spans.windows[first + i]);
        });
    }

    /// Returns false if some window is too close to call.
    bool decide_by_points(const PlacedStage& stage) const {
        Ints points[count];
        each_span([&](int i) { points[i] = Ints(0); });
        const PlacedNode* stump = stage.nodes;
        add_points<Form::halves>(stage, stump, points);
        add_points<Form::thirds>(stage, stump, points);
        add_points<Form::checker>(stage, stump, points);
        add_points<Form::negated_checker>(stage, stump, points);
        add_points<Form::general>(stage, stump, points);

        bool is_settled = true;
        each_span([&](int i) {
            passed_[i] = lane_bits(points[i] > Ints(stage.points.surely_high));
            is_settled &= passed_[i] == lane_bits(points[i] > Ints(stage.points.surely_low));
        });
        return is_settled;
    }

    /// Adds the votes in order and in double precision, and stores the sums unless `sums` is null.
    void decide_by_votes(const PlacedStage& stage, double* sums) const {
        DoublePair totals[count];
        each_span([&](int i) { totals[i] = {Doubles(0.0), Doubles(0.0)}; });
        for (std::size_t tree = 0; tree < stage.tree_count; ++tree) add_votes(stage.nodes + stage.roots[tree], totals);

        const Doubles mark(stage.pass_mark);
        each_span([&](int i) {
            passed_[i] = lane_bits(totals[i].low >= mark) | lane_bits(totals[i].high >= mark) << lanes / 2;
            if (sums == nullptr) return;
            totals[i].low.store_unaligned(sums + i * lanes);
            totals[i].high.store_unaligned(sums + i * lanes + lanes / 2);
        });
    }

private:
    template <class Body>
    static void each_span(const Body& body) {
#pragma GCC unroll 4
        for (int i = 0; i < count; ++i) body(i);
    }

    /// Calls `use(span, lanes below the threshold)` for each span.
    template <Form form, class Use>
    void test(const PlacedNode& node, const Use& use) const {
        each_span([&](int i) { use(i, feature_values<form>(node, origins_[i]) * gains_[i] < Floats(node.threshold)); });
    }

    template <Form form>
    void add_points(const PlacedStage& stage, const PlacedNode*& stump, Ints (&points)[count]) const {
        for (const PlacedNode* end = stump + stage.points.stumps[static_cast<int>(form)]; stump != end; ++stump) {
            test<form>(*stump,
                       [&](int i, auto is_below) { points[i] = add_where(is_below, points[i], Ints(stump->bonus)); });
        }
    }

    /// Lanes part ways, so every node is tested, from the last: its vote is then known when its parent needs it.
    void add_votes(const PlacedNode* tree, DoublePair (&totals)[count]) const {
        Floats votes[max_tree_nodes][count];
        for (int index = tree->tree_size - 1; index >= 0; --index) {
            const PlacedNode& node = tree[index];
            const auto choose = [&](int i, auto is_below) {
                const auto vote = [&](int side) {
                    return node.children[side] == 0 ? Floats(node.votes[side]) : votes[node.children[side]][i];
                };
                votes[index][i] = xsimd::select(is_below, vote(0), vote(1));
            };
            switch (node.form) {
                case Form::halves: test<Form::halves>(node, choose); break;
                case Form::thirds: test<Form::thirds>(node, choose); break;
                case Form::checker: test<Form::checker>(node, choose); break;
                case Form::negated_checker: test<Form::negated_checker>(node, choose); break;
                case Form::general: test<Form::general>(node, choose); break;
            }
        }
        each_span([&](int i) {
            const DoublePair vote = to_doubles(votes[0][i]);
            totals[i] = {totals[i].low + vote.low, totals[i].high + vote.high};
        });
    }

    const std::uint32_t* origins_[count];
    Floats gains_[count];
    std::uint32_t* passed_;
};

template <int count>
[[gnu::flatten, gnu::noinline]] void run_by_votes(const PlacedStage& stage, const Spans& spans, std::size_t first) {
    SpanGroup<count>(spans, first)
        .decide_by_votes(stage, spans.votes == nullptr ? nullptr : spans.votes + first * lanes);
}

template <int count>
[[gnu::flatten]] void run_group(const PlacedStage& stage, const Spans& spans, std::size_t first) {
    const bool points_may_do = stage.node_count == stage.tree_count && spans.votes == nullptr;
    if (!points_may_do || !SpanGroup<count>(spans, first).decide_by_points(stage))
        run_by_votes<count>(stage, spans, first);
}

void run_stage(const PlacedStage& stage, const Spans& spans) {
    std::size_t first = 0;
    for (; first + 4 <= spans.count; first += 4) run_group<4>(stage, spans, first);
    for (; first + 2 <= spans.count; first += 2) run_group<2>(stage, spans, first);
    if (first < spans.count) run_group<1>(stage, spans, first);
}

/// Packs `count` entries from the same place in each of a vector of windows, to every `stride`-th word.
void pack_run(const std::uint32_t* from, const std::int32_t* origins, int count, std::uint32_t* to, int stride) {
    for (int first = 0; first < count; first += lanes) {
        Words square[lanes];
#pragma GCC unroll 16
        for (int lane = 0; lane < lanes; ++lane) square[lane] = Words::load_unaligned(from + origins[lane] + first);
        transpose(square);
#pragma GCC unroll 16
        for (int i = 0; i < lanes; ++i) {
            if (first + i < count) square[i].store_aligned(to + (first + i) * stride);
        }
    }
}

void pack(const TileLayout& layout, const std::uint32_t* integrals, const std::int32_t* origins,
          std::uint32_t* packed) {
    const int step = layout.step;
    for (int plane = 0; plane < (layout.has_tilted ? 2 : 1); ++plane) {
        for (int y = 0; y <= layout.window_height; ++y) {
            for (int phase = 0; phase < step; ++phase) {
                const std::uint32_t* from =
                    integrals + y * layout.row_length + (plane * step + phase) * layout.phase_length;
                const int count = (layout.window_width - phase) / step + 1;
                for (int lane = 0; lane < max_lanes; lane += lanes) {
                    pack_run(from, origins + lane, count, packed + phase * max_lanes + lane, step * max_lanes);
                }
            }
            packed += (layout.window_width + 1) * max_lanes;
        }
    }
}

constexpr TileRoutines tile_routines{lanes, integrate, normalise, run_stage, pack};

}  // namespace
}  // namespace vision::SKETCHWARP_ISA

template <>
const vision::TileRoutines& compiled_routines<vision::TileRoutines, compiled_isa>() {
    return vision::SKETCHWARP_ISA::tile_routines;
}

}  // namespace sketchwarp
