sketchwarp_module(plots $<TARGET_NAME_IF_EXISTS:sketchwarp_search> $<TARGET_NAME_IF_EXISTS:sketchwarp_vision>
                  $<TARGET_NAME_IF_EXISTS:sketchwarp_metrics> sketchwarp_io sketchwarp_kernels sketchwarp_core fmt::fmt)
