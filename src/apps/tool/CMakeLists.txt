lookout_program(lookout
  USES lookout::base lookout::capture lookout::classification lookout::client lookout::config lookout::daemon
    lookout::evaluation lookout::geometry lookout::host lookout::learning lookout::lidars lookout::navigation
    lookout::perception lookout::proto lookout::proving lookout::rays lookout::segmentation lookout::setup
    lookout::simulation lookout::store lookout::training lookout::trials lookout::video lookout::viewer
    lookout::wire CLI11::CLI11 fmt::fmt)
