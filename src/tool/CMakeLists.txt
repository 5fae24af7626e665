lookout_program(lookout USES
  lookout::capture lookout::config lookout::daemon lookout::evaluation lookout::setup lookout::simulation lookout::store
  lookout::training lookout::trials lookout::video lookout::viewer lookout::wire CLI11::CLI11 fmt::fmt)
