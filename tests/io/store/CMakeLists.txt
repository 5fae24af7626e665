lookout_tests(store USES lookout::store)
# For failures to be injected.
target_link_options(store_tests PRIVATE LINKER:--wrap=fsync)
