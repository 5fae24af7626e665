lookout_program(lookout-pilot USES lookout::client lookout::pilot cppzmq CLI11::CLI11 fmt::fmt)
