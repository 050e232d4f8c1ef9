#pragma once

#include "io/table_reader.hpp"
#include "sketchwarp/predictions.hpp"

namespace sketchwarp {

Predictions read_predictions(TableReader& table);

}  // namespace sketchwarp
