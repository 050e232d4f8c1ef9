#include "kernels/filters/ordered_index.hpp"

#include "kernels/filters/outlines.hpp"
#include "kernels/filters/refiner.hpp"

namespace sketchwarp {
namespace {

class OrderedIndex final : public KernelIndex {
public:
    OrderedIndex(const References& references, const KernelOptions& options, Codebook codebook)
        : references_(references),
          options_(options),
          codebook_(std::move(codebook)),
          chunk_(references, 0, references.size(), codebook_),
          outlines_(chunk_, references.dimensions()) {}

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        Refiner refiner(references_, codebook_, options_, work);
        std::vector<Candidate> candidates;
        for (std::size_t q = 0; q < queries.size(); ++q) {
            refiner.start(queries[q], chunk_, queues[q], infinity);
            outlines_.order(refiner.query_codes(), share, candidates);
            refiner.settle_in_order(candidates);
        }
        note_bytes(work, refiner.bytes());
    }

    std::size_t bytes() const override { return chunk_.bytes() + outlines_.bytes(); }

private:
    References references_;
    KernelOptions options_;
    Codebook codebook_;
    Chunk chunk_;
    Outlines outlines_;
};

}  // namespace

std::unique_ptr<KernelIndex> prepare_ordered(const References& references, const KernelOptions& options,
                                             Codebook codebook) {
    return std::make_unique<OrderedIndex>(references, options, std::move(codebook));
}

}  // namespace sketchwarp
