lookout_program(lookout-pilot USES lookout::client lookout::host lookout::pilot cppzmq CLI11::CLI11 fmt::fmt)
