// The camera, and the other ways in which a photo arrives.

// A page on plain HTTP gets no video, but a phone will still lend it the camera app.
const hasVideo = Boolean(navigator.mediaDevices?.getUserMedia);
const isPhone = matchMedia("(pointer: coarse)").matches;
const FRAME_SIDE = 640; // pixels

const button = (text, onclick, className = "") => el("button", { type: "button", onclick, className }, text);

function fileButton(text, use, attributes = {}, className = "") {
  const input = el("input", { type: "file", hidden: true });
  Object.entries(attributes).forEach(([name, value]) => input.setAttribute(name, value));
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) use(files);
  };
  return [button(text, () => input.click(), className), input];
}

const phoneCamera = (text, use, className) =>
  fileButton(text, use, { accept: "image/*", capture: "user" }, className);

// Photos dropped or pasted anywhere on the page go to the newest piece that asks for them.
function acceptDrops(root, use) {
  const take = (event, files) => {
    if (!files?.length || !root.isConnected) return;
    event.preventDefault();
    use([...files]);
  };
  document.ondragover = (event) => void (root.isConnected && event.preventDefault());
  document.ondrop = (event) => take(event, event.dataTransfer.files);
  document.onpaste = (event) => take(event, event.clipboardData.files);
}

// Place an element over a face, in a picture of this size.
function cover(box, face, width, height, mirrored = false) {
  const x = mirrored ? width - face.x : face.x, percent = (part, whole) => `${(100 * part) / whole}%`;
  Object.assign(box.style, {
    left: percent(x - face.size / 2, width), top: percent(face.y - face.size / 2, height),
    width: percent(face.size, width), height: percent(face.size, height),
  });
}

const CAMERA_FAULTS = {
  NotAllowedError: "The browser was not allowed to use the camera. Allow it, or choose a photo.",
  NotFoundError: "No camera was found. Choose a photo instead.",
  NotReadableError: "Another program is using the camera. Close it, or choose a photo.",
};

class Camera {
  video = el("video", { muted: true, playsInline: true, ariaLabel: "Your camera" });
  tag = el("span");
  box = el("div", { className: "box", hidden: true }, this.tag);
  view = el("div", { className: "view" }, this.video, this.box);
  canvas = el("canvas");
  on = false;

  // Hand `use` the newest frame each time that it is done with the last, until the camera stops.
  // So a slow server gets fewer frames, and never an old one. `gap` is in milliseconds.
  async run(use, gap = 60) {
    this.on = true;
    try {
      const wanted = { video: { facingMode: "user", width: { ideal: FRAME_SIDE } } };
      this.video.srcObject = await navigator.mediaDevices.getUserMedia(wanted).catch((error) => {
        throw new Error(CAMERA_FAULTS[error.name] ?? `The camera did not start: ${error.message}`);
      });
      if (this.on) await this.video.play();
      while (this.on && this.view.isConnected && !document.hidden) {
        if (!this.video.srcObject.active) throw new Error("The camera was disconnected.");
        const pause = new Promise((resolve) => setTimeout(resolve, gap));
        await use(this.frame());
        await pause;
      }
    } finally {
      this.stop();
    }
  }

  stop() {
    this.on = false;
    this.box.hidden = true;
    this.video.srcObject?.getTracks().forEach((track) => track.stop());
  }

  frame() {
    const { video, canvas } = this;
    const scale = Math.min(1, FRAME_SIDE / Math.max(video.videoWidth, video.videoHeight));
    Object.assign(canvas, { width: video.videoWidth * scale, height: video.videoHeight * scale });
    this.view.style.setProperty("--shape", canvas.width / canvas.height);
    canvas.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0, canvas.width, canvas.height);
    // toBlob waits for the page to be idle, which a playing video can put off for a second.
    const text = atob(canvas.toDataURL("image/jpeg", 0.9).split(",")[1]);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return bytes;
  }

  outline(face, text = "", state = "") {
    this.box.hidden = !face || !this.on;
    this.box.className = `box ${state}`;
    this.tag.textContent = text;
    if (face) cover(this.box, face, this.canvas.width, this.canvas.height, true);
  }
}
