#include <cmath>

#include "fuzz/target.hpp"
#include "lab/evaluation/kitti_labels.hpp"
#include "lab/evaluation/labelled_boxes.hpp"
#include "lab/evaluation/point_labels.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

constexpr const char* kTracklets =
    "<a><tracklets><item><objectType>Car</objectType><h>1</h><w>1</w><l>4</l><first_frame>0</first_frame>\n"
    "<poses><item><tx>5</tx><ty>1</ty><tz>-1</tz><rz>0.5</rz></item></poses></item></tracklets></a>\n";

void UseBox(const UprightBox& box) {
  Promise(box.centre_m.allFinite() && box.size_m.allFinite() && std::isfinite(box.heading_rad),
          "a labelled box is finite");
  Promise(!std::isnan(IntersectionOverUnion(box, box)), "a labelled box can be scored");
}

void UseBoxes(const std::filesystem::path& folder) {
  for (const LabelledSequence& sequence : ReadLabelledBoxes(folder)) {
    for (const LabelledFrame& frame : sequence.frames) {
      for (const LabelledBox& labelled : frame.boxes) UseBox(labelled.box);
    }
  }
}

void UseDetections(const std::filesystem::path& folder) {
  for (const KittiLabel& label : ReadKittiDetections(folder / "a.txt")) {
    if (!label.IsDontCare()) UseBox(label.box);
  }
}

}  // namespace

FuzzedForms LabelForms() {
  const std::string car = "Car 0 0 0 1 2 3 4 1.5 1.8 4 2 1.7 10 0";
  const std::string dont_care = "DontCare -1 -1 -10 590 170 610 190 -1 -1 -1 -1000 -1000 -1000 -10";
  FuzzedForms forms;
  AddFileForms(forms, {{"label_2/0.txt", car + "\n" + dont_care}, {"calib/0.txt", kKittiCalibration}},
               UseBoxes, {{"velodyne/0.bin", ""}});
  AddFileForms(forms, {{"label_02/3.txt", "0 5 " + car + "\n1 -1 " + dont_care}}, UseBoxes,
               {{"calib/3.txt", kKittiCalibration}, {"velodyne/3/0.bin", ""}, {"velodyne/3/1.bin", ""}});
  AddFileForms(forms, {{"tracklet_labels.xml", kTracklets}}, UseBoxes,
               {{kKittiOpticsFile, kKittiCalibration},
                {kKittiMountFile, "R: 0 -1 0 0 0 -1 1 0 0\nT: 0 0 0\n"},
                {"velodyne_points/data/0.bin", ""}});
  AddFileForms(forms,
               {{"boxes.csv",
                 "frame,track,source_class,class,x,y,z,l,w,h,yaw,points\n0,a,Van,car,5,1,0,4,2,2,0.5,90\n"}},
               UseBoxes, {{"velodyne/0.bin", ""}});
  AddFileForms(forms, {{"a.txt", "0,2,1,2,3,4,0.9,1.5,1.8,4,2,1.7,10,0,0\n"}}, UseDetections);
  AddFileForms(forms, {{"a.txt", "0 5 " + car + " 0.9\n"}}, UseDetections);
  AddFileForms(forms, {{"a.label", std::string("\x28\0\7\0", 4)}}, [](const std::filesystem::path& folder) {
    for (const ClassSet set : {ClassSet::kSemanticKitti, ClassSet::kPandaSet, ClassSet::kNuScenes}) {
      TruthOfClass(ReadPointClasses(folder / "a.label", 1).at(0), set);
    }
  });
  return forms;
}

}  // namespace lookout
