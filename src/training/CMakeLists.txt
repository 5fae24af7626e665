lookout_library(training USES lookout::classification lookout::simulation HIDES Threads::Threads)
