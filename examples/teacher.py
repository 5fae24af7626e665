#!/usr/bin/python3
"""Teaches a lookoutd that has `teacher.external: true`, with OpenCV's HOG detector of people.

It needs python3-opencv, python3-zmq, python3-protobuf and the module that protoc makes of detections.proto:

    PYTHONPATH=build/proto examples/teacher.py FRAMES_ENDPOINT [ENDPOINT]
"""

import argparse
import math

import cv2
import numpy
import zmq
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
    arguments = parser.parse_args()
    with zmq.Context() as context, context.socket(zmq.SUB) as frames, context.socket(zmq.PUB) as answers:
        frames.setsockopt(zmq.CONFLATE, 1)  # An old frame is of no use.
        frames.subscribe(b"")
        frames.connect(arguments.frames_endpoint)
        answers.setsockopt(zmq.LINGER, 0)
        answers.connect(arguments.endpoint)
        while True:
            frame = Frame.FromString(frames.recv())
            found = Detections(camera=frame.camera, monotonic_ns=frame.monotonic_ns, width=frame.width,
                               height=frame.height, boxes=detect(frame))
            answers.send(found.SerializeToString())


if __name__ == "__main__":
    main()
