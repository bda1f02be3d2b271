"""Pure drawing: state in, cells and click targets out."""
