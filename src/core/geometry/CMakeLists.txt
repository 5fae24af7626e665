lookout_library(geometry USES lookout::base Boost::headers Eigen3::Eigen)
