lookout_library(video
  USES lookout::base lookout::camera lookout::perception
  HIDES lookout::host lookout::text PkgConfig::spng PkgConfig::turbojpeg ${LIBYUV_LIBRARY} fmt::fmt)
