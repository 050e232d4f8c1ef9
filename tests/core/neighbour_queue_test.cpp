#include "sketchwarp/neighbour_queue.hpp"

#include "core/random.hpp"
#include "tests/support/catch.hpp"

namespace sketchwarp {

TEST_CASE("the queue keeps the k least by distance and then index, in any order of offers") {
    const std::size_t k = GENERATE(1, 2, 7, 50);
    Random random(k);
    std::vector<Neighbour> offers;
    for (std::size_t index = 0; index < 50; ++index) offers.push_back({static_cast<double>(random.below(6)), index});
    random.shuffle(offers);

    NeighbourQueue queue(k);
    for (const Neighbour& offer : offers) {
        CHECK((queue.cutoff() == infinity) == (queue.size() < k));
        queue.offer(offer);
    }
    std::sort(offers.begin(), offers.end());
    offers.resize(k);
    CHECK(queue.cutoff() == offers.back().distance);
    const std::vector<Neighbour> kept = std::move(queue).sorted();
    CHECK((kept == offers));
}

}  // namespace sketchwarp
