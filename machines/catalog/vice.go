package catalog

func viceModels() []Model { return nil }
