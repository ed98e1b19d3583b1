float gain() {
	return 1.5;
}
