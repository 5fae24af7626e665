#!/usr/bin/env python3
"""Teaches a lookoutd that has `teacher.external: true`, with OpenCV's HOG detector of people.

    examples/teacher.py FRAMES_ENDPOINT [ENDPOINT]
"""

import argparse
import math

import cv2
import numpy
from lookout.client import ClientKeys, Teacher
from lookout.v1.detections_pb2 import Detections, Frame


def detect(frame: Frame) -> list[Detections.Box]:
    """Run your own detector here."""
    picture = cv2.imdecode(numpy.frombuffer(frame.image, numpy.uint8), cv2.IMREAD_COLOR)
    hog = cv2.HOGDescriptor()
    hog.setSVMDetector(hog.getDefaultPeopleDetector())
    # HOG's window has a margin around the person.
    return [
        Detections.Box(left=x + w / 4, top=y + h / 8, right=x + w * 3 / 4, bottom=y + h * 7 / 8,
                       label=Detections.LABEL_PERSON, probability=1 / (1 + math.exp(-score)))
        for (x, y, w, h), score in zip(*hog.detectMultiScale(picture, scale=1.15))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Finds people in Lookout's frames, and tells it of them.")
    parser.add_argument("frames_endpoint")
    parser.add_argument("endpoint", nargs="?", default="tcp://127.0.0.1:7402")
    parser.add_argument("--keys", nargs=2, metavar=("SECRET_KEY", "DAEMON_KEY"))
    arguments = parser.parse_args()
    keys = arguments.keys and ClientKeys(*arguments.keys)
    with Teacher(arguments.frames_endpoint, arguments.endpoint, keys) as teacher:
        while True:
            frame = teacher.next_frame()
            teacher.answer(frame, detect(frame))


if __name__ == "__main__":
    main()
