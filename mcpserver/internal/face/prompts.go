package face

// Prompts returns the jobs that an agent can be started on.
func Prompts() []Prompt { return nil }
