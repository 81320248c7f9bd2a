package catalog

func amiberryModels() []Model { return nil }
