class_name Synth
## Makes the game's sounds from tones and noise, so that it has no audio files.

enum Wave { SINE, SQUARE, SAW, NOISE }

const RATE: int = 22050
## Seconds. A note that began at full volume would click.
const ATTACK: float = 0.004


## `notes` follow one another, each for `note_time` seconds. Each starts at its pitch in hertz,
## slides to `slide` times that, and fades away.
static func make(wave: Wave, notes: Array, note_time: float, slide: float) -> AudioStreamWAV:
	var count: int = roundi(note_time * RATE)
	var data: PackedByteArray = []
	data.resize(2 * count * notes.size())
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 1
	var glide: float = slide ** (1.0 / count)
	for note: int in notes.size():
		var step: float = float(notes[note]) / RATE
		var phase: float = 0.0
		var noise: float = 0.0
		var level: float = 0.0
		for index: int in count:
			step *= glide
			phase += step
			if phase >= 1.0:
				phase -= 1.0
				noise = random.randf_range(-1.0, 1.0)
			# Following the wave only halfway takes the edge off its corners.
			level += 0.5 * ((noise if wave == Wave.NOISE else _sample(wave, phase)) - level)
			var envelope: float = minf(index / (ATTACK * RATE), (1.0 - float(index) / count) ** 2)
			data.encode_s16(2 * (note * count + index), roundi(level * envelope * 32000.0))
	var stream: AudioStreamWAV = AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = data
	return stream


static func _sample(wave: Wave, phase: float) -> float:
	match wave:
		Wave.SQUARE:
			return 1.0 if phase < 0.5 else -1.0
		Wave.SAW:
			return 2.0 * phase - 1.0
	return sin(TAU * phase)
