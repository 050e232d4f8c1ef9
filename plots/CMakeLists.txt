sketchwarp_module(plots sketchwarp_results sketchwarp_sketches sketchwarp_search sketchwarp_vision sketchwarp_metrics
                  sketchwarp_io sketchwarp_kernels sketchwarp_core fmt::fmt)
sketchwarp_optimise(sketchwarp_plots 1)
