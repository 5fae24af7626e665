lookout_library(learning
  USES lookout::base lookout::classification lookout::prediction
  HIDES ${LIBSVM_LIBRARY})
lookout_embed(reference.samples IN reference_set.cpp)
