sketchwarp_module(results sketchwarp_io sketchwarp_core fmt::fmt Eigen3::Eigen Boost::headers)
sketchwarp_optimise(sketchwarp_results 1)
