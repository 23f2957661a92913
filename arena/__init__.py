"""The embedded engine, its server, and the controller that runs a battle on any server."""
