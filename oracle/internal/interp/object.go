package interp

// Object names a piece of memory. The zero Object is the provenance of null.
type Object uint32

// Class tells the kinds of object apart.
type Class uint8

// The classes.
const (
	NoObject Class = iota
	// Wild is the provenance of a pointer made from an integer: it reaches whatever is at its address.
	Wild
	// Given objects are the buffers of the input.
	Given
	// Global objects are variables and functions. Programs of one Loader number them alike.
	Global
	// Local objects are made by the run, on the stack or on the heap.
	Local
	// borrowed stands for another object, as reached through a parameter with restrictions.
	borrowed
)

const classShift = 28

// NewObject returns object i of a class.
func NewObject(class Class, i int) Object { return Object(class)<<classShift | Object(i) }

// Class returns the kind of o.
func (o Object) Class() Class { return Class(o >> classShift) }

// Index returns the number of o within its class.
func (o Object) Index() int { return int(o & (1<<classShift - 1)) }

// object is the state of one piece of memory in one run.
type object struct {
	address, size uint64
	Content
	// dirty says that the run may have changed the object.
	dirty bool
	// dead objects have been freed, or are outside their lifetime.
	dead, constant, mergeable bool
	// released says that the frame of a stack object is gone.
	heap, released bool
	// escaped says that unknown functions may read the object, and exposed that they may write it too.
	escaped, exposed bool
	// withheld says that a noalias argument points to the object, so unknown functions use no other pointer to it.
	withheld bool
	// addressOnly says that the address was taken of a pointer whose provenance may not be captured.
	addressOnly bool
	// arguments marks the object that holds the variable arguments of a call.
	arguments bool
	// lastLogged and lastWide are the positions in the log of the last access and of the last wide one.
	lastLogged, lastWide int
	// lastWrite is the position in the trace of the last write.
	lastWrite int
	// A device changed bytes in the range volatile, and the run made ordinary reads in the range plain.
	volatile, plain Range
	// The run needed the addresses from low up to high.
	low, high uint64
}

func (o *object) need(address, size uint64) {
	if o.high == 0 || address < o.low {
		o.low = address
	}
	o.high = max(o.high, address+size)
}

func (o *object) contains(address, size uint64) bool {
	offset := address - o.address
	return offset <= o.size && size <= o.size-offset
}
