package main

func Example() {
	main()
	// Output: 26 letters: ABCDEFGHIJKLMNOPQRSTUVWXYZ
}
