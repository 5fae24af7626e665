#!/usr/bin/env python3
"""Publishes lookout/tracks, lookout/odom and lookout/ok in ROS 2, and passes the topic odom to Lookout."""

import rclpy
from lookout.client import Client, OdometryPublisher
from lookout.v1.snapshot_pb2 import STATUS_OK
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from ros2_conversion import from_odometry, to_markers, to_odometry
from rosidl_runtime_py import set_message_fields
from std_msgs.msg import Bool
from visualization_msgs.msg import MarkerArray

PERIOD_S = 0.1


def main() -> None:
    rclpy.init()
    node = rclpy.create_node("lookout")
    tracks = node.create_publisher(MarkerArray, "lookout/tracks", 1)
    ego = node.create_publisher(Odometry, "lookout/odom", 1)
    is_ok = node.create_publisher(Bool, "lookout/ok", 1)
    with Client() as client, OdometryPublisher() as wheels:

        def publish() -> None:
            snapshot = client.latest().fresh()
            is_ok.publish(Bool(data=snapshot is not None and snapshot.health.status == STATUS_OK))
            if snapshot is None:
                return
            for topic, convert in ((tracks, to_markers), (ego, to_odometry)):
                message = topic.msg_type()
                set_message_fields(message, convert(snapshot))
                topic.publish(message)

        node.create_timer(PERIOD_S, publish)
        node.create_subscription(Odometry, "odom", lambda message: wheels.send(from_odometry(message)),
                                 qos_profile_sensor_data)
        rclpy.spin(node)


if __name__ == "__main__":
    main()
