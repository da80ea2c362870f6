export const maintenanceCodes = {
  "maintenance-starts": "A manifest starts the shoot's maintenance at once",
  "maintenance-fails": "The API server will refuse the result of a maintenance run, so nothing is updated",
  "stuck-on-version": "A shoot or pool will stay on a version that has expired or is no longer offered",
  "images-not-maintained": "Maintenance stops at a pool whose machine type or image has left the CloudProfile",
  "maintenance-unknown": "A shoot's window, its CloudProfile or the rules of its Gardener are not known",
  "busy-night": "A quarter of the shoots or more, and at least five, roll within twelve hours",
  "pin-behind": "A manifest names a version that maintenance has raised",
  "pin-will-fall-behind": "A manifest names a version that maintenance will raise",
};
