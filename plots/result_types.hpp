// The types of results/, by their short names.
#pragma once

#include "results/sweep.hpp"

namespace sketchwarp::plots {

using results::Group;
using results::MeasuredSweep;
using results::Names;
using results::Row;
using results::Rows;
using results::Sample;
using results::Spread;

}  // namespace sketchwarp::plots
