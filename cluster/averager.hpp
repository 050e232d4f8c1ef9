// The rounds of DBA, for the centres of several groups at once.
#pragma once

#include "cluster/aligner.hpp"
#include "cluster/members.hpp"

namespace sketchwarp::clustering {

struct Centre {
    std::vector<double> values;
    /// Empty for one stroke.
    std::vector<std::uint8_t> stroke_starts{};

    static Centre of(const Dataset& data, std::size_t index);
};

/// The centres as series of the same kind as `like`, labelled with their numbers.
Dataset dataset_of(std::span<const Centre> centres, const Dataset& like);

/// Throws Error if a value is so large that a sum of squared costs might overflow, with these members' weights.
void require_moderate(const Members& members, std::span<const double> values);

class Averager {
public:
    explicit Averager(const Members& members);

    /// Moves each centre until it rests, or for this many rounds, towards the members whose `nearest` has its index.
    /// Each centre must have some. Returns how many rounds moved any. Throws Error if a member has no path.
    std::size_t move(std::span<Centre> centres, std::span<const Neighbour> nearest, std::size_t rounds,
                     const Progress& progress);

private:
    struct Share;

    std::vector<Share> cut_into_shares(std::span<const Centre> centres, std::span<const Indices> groups) const;
    void add_up(Share& share, const Centre& centre, Aligner& aligner, const Progress& progress) const;
    /// From the shares of one centre. Returns whether it moved.
    bool settle(std::span<Share> shares, Centre& centre) const;

    const Members& members_;
    Indices by_length_;
    /// One for each thread.
    std::vector<Aligner> aligners_;
};

}  // namespace sketchwarp::clustering
