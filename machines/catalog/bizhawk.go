package catalog

func bizhawkModels() []Model { return nil }
