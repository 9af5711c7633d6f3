// Runs a WebAssembly program whose one import takes its output, a byte at a time.
import { readFileSync } from "node:fs";

const output = [];
const host = { put: (byte) => output.push(byte) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
try {
    process.exitCode = instance.exports.main(0, 0);
} catch (trap) {
    // The output ends with the panic's message.
    console.error(Buffer.from(output).toString());
    throw trap;
}
process.stdout.write(Buffer.from(output));
