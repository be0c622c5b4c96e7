"""Plain data for the entity world. Array fields are views into the engine's arrays: write in place, never rebind."""
