lookout_program(lookout USES
  lookout::capture lookout::config lookout::simulation lookout::wire CLI11::CLI11 fmt::fmt)
