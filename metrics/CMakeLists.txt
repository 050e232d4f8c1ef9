sketchwarp_module(metrics sketchwarp_core fmt::fmt Eigen3::Eigen)
