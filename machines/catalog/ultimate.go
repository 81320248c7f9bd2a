package catalog

func ultimateModels() []Model { return nil }
