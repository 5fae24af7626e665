from lookout.v1 import snapshot_pb2 as pb

# What it is, and what would clear it. The C++ client and the viewer have the same, which a test compares.
LOOK_THERE = "back off until the beams reach the place, or look and run `lookout confirm`"
WORDS = {
    pb.CAUSE_KIND_RETURN: ("an obstacle", "remove it, or drive away from it"),
    pb.CAUSE_KIND_TRACK: ("something that moves", "wait until it has left"),
    pb.CAUSE_KIND_REMEMBERED: ("something remembered", LOOK_THERE),
    pb.CAUSE_KIND_STEP: (
        "a step in the ground", "drive round it, or raise vehicle.step_m if it is safe to cross"),
    pb.CAUSE_KIND_HIDDEN: ("something that left the beams", LOOK_THERE),
    pb.CAUSE_KIND_NO_FLOOR: (
        "no floor in sight", "drive round it, or move until the beams find the floor there"),
    pb.CAUSE_KIND_NEVER_SEEN: ("a place never seen", LOOK_THERE),
    pb.CAUSE_KIND_SHADOW: ("a shadow", "move until the beams get past what casts it"),
    pb.CAUSE_KIND_SMOKE: ("smoke, dust or a dirty window", "wait for clear air, or clean the window"),
    pb.CAUSE_KIND_LOST_PACKETS: ("no fresh rays", "check the lidar's health, its cable and the network"),
    pb.CAUSE_KIND_DOUBTFUL_POSE: ("a doubtful pose", LOOK_THERE),
}
UNLISTED = ("a cause of a newer release", "update this program to read it")


def cause_in_words(cause: pb.Cause, time_ns: int) -> str:
    """For people: what it is, where, for how long, and what would clear it. `time_ns` is its snapshot's."""
    what, remedy = WORDS.get(cause.kind, UNLISTED)
    lasted_s = max(0, time_ns - cause.since_ns) / 1e9
    return f"{what} at ({cause.place.x:.1f}, {cause.place.y:.1f}) m for {lasted_s:.1f} s: {remedy}"
