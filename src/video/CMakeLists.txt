lookout_library(video USES lookout::config HIDES PkgConfig::spng PkgConfig::turbojpeg ${LIBYUV_LIBRARY} fmt::fmt)
