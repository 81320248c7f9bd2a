package catalog

func libretroModels() []Model { return nil }
