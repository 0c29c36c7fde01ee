"""The live app: a Panel session that makes frames for data and dials that nobody could build ahead."""
