package judge

// Ordered is a Tool whose order can be written into its command line, so that Run and RUN lines have it too.
type Ordered interface {
	// InOrder returns the tool with its order switch set.
	InOrder(order string) Tool
}
