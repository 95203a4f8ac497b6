//! All that a door may touch: screen, keys, widgets and the host's services.
