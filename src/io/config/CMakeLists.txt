lookout_library(config
  USES lookout::base lookout::host lookout::learning lookout::lidars lookout::perception lookout::text
    lookout::video lookout::zones
  HIDES lookout::geometry lookout::store fmt::fmt)
