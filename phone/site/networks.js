// Runs the networks with ONNX Runtime's wasm module, through its C functions (lib/wasm/wasm-types.ts in its package).
// Its JavaScript API is asynchronous, and Python could wait for that only across workers, on an isolated page.

import createModule from "./onnxruntime.mjs";

const ERRORS_ONLY = 3;
const ALL_OPTIMISATIONS = 99;
const ON_THE_CPU = 1;

export async function startNetworks() {
  const ort = await createModule({ numThreads: 1, locateFile: () => new URL("onnxruntime.wasm", import.meta.url).href });
  const word = (address, index = 0) => ort.getValue(address + 4 * index, "i32") >>> 0;

  function expect(succeeded) {
    if (succeeded) return succeeded;
    const slots = onStack([0, 0]);
    ort._OrtGetLastError(slots, slots + 4);
    throw new Error(`ONNX Runtime: ${ort.UTF8ToString(word(slots, 1))}`);
  }

  function onStack(words) {
    const address = ort.stackAlloc(4 * words.length);
    words.forEach((value, index) => ort.setValue(address + 4 * index, value, "i32"));
    return address;
  }

  // Calls `act` with a function that notes what to release afterwards.
  function tidily(act) {
    const [stack, releases] = [ort.stackSave(), []];
    try {
      return act((handle, release) => (releases.push(() => release(handle)), handle));
    } finally {
      releases.reverse().forEach((release) => release());
      ort.stackRestore(stack);
    }
  }

  // `fill` is handed the memory, so that no copy is left for the garbage collector.
  function filled(size, fill, own) {
    const address = own(expect(ort._malloc(size || 1)), ort._free);
    fill(ort.HEAPU8.subarray(address, address + size));
    return address;
  }

  function text(value) {
    const size = ort.lengthBytesUTF8(value) + 1;
    const address = ort.stackAlloc(size);
    ort.stringToUTF8(value, address, size);
    return address;
  }

  function tensor([name, type, shape, size], fill, own) {
    const content = filled(size, (memory) => fill(name, memory), own);
    const made = ort._OrtCreateTensor(type, content, size, onStack(shape), shape.length, ON_THE_CPU);
    return own(expect(made), ort._OrtReleaseTensor);
  }

  function hand(output, receive, own) {
    const slots = onStack([0, 0, 0, 0]);
    expect(ort._OrtGetTensorData(output, slots, slots + 4, slots + 8, slots + 12) === 0);
    const sides = own(word(slots, 2), ort._OrtFree);
    const shape = Array.from({ length: word(slots, 3) }, (_, index) => word(sides, index));
    receive(word(slots), shape, (size) => ort.HEAPU8.subarray(word(slots, 1), word(slots, 1) + size));
  }

  expect(ort._OrtInit(1, ERRORS_ONLY) === 0);
  return {
    open: (size, fill) =>
      tidily((own) => {
        const options = ort._OrtCreateSessionOptions(ALL_OPTIMISATIONS, false, false, 0, false, 0, 0, ERRORS_ONLY, 0, 0);
        own(expect(options), ort._OrtReleaseSessionOptions);
        return expect(ort._OrtCreateSession(filled(size, fill, own), size, options));
      }),

    // `feed` holds each input's name, type, shape and size; `fill` is called with a name and the memory for it.
    // `receive` is called for each output with its type, its shape, and a function that gives so many of its bytes.
    run: (session, feed, fill, outputNames, receive) =>
      tidily((own) => {
        const inputs = feed.toJs();
        const names = [...outputNames].map(text);
        const outputs = onStack(names.map(() => 0));
        const given = [onStack(inputs.map(([name]) => text(name))), onStack(inputs.map((each) => tensor(each, fill, own)))];
        expect(ort._OrtRun(session, ...given, inputs.length, onStack(names), names.length, outputs, 0) === 0);
        const tensors = names.map((_, index) => own(word(outputs, index), ort._OrtReleaseTensor));
        tensors.forEach((output) => hand(output, receive, own));
      }),
  };
}
