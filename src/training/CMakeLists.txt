lookout_library(training USES lookout::classification lookout::evaluation lookout::simulation
  HIDES lookout::video Threads::Threads ${LIBSVM_LIBRARY})
