// Sends files that are chosen, or dropped anywhere on its tab, then raises "upload" with their tickets.

function put(file, showShare) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch does not tell how much it has sent
    request.open("PUT", `uploads?name=${encodeURIComponent(file.name)}`);
    request.upload.onprogress = ({ loaded, total }) => showShare(loaded / total || 0);
    request.onload = () => (request.status === 200 ? resolve : reject)(request.responseText);
    request.onerror = () => reject(`${file.name} could not be sent. Check that it is a file, and that tieout is running.`);
    request.send(file);
  });
}

async function sendAll(files) {
  const { largest, tooLarge } = element.querySelector(".drop").dataset;
  const status = element.querySelector(".progress");
  const [tickets, failures] = [[], []];
  for (const file of files) {
    status.hidden = false;
    status.firstElementChild.textContent = file.name;
    try {
      if (file.size > largest) throw `${file.name} ${tooLarge}`;
      tickets.push(await put(file, (share) => (status.querySelector("progress").value = share)));
    } catch (failure) {
      failures.push(String(failure));
    }
  }
  status.hidden = true;
  if (files.length) trigger("upload", { tickets, failures });
}

element.addEventListener("change", ({ target }) => {
  sendAll([...target.files]);
  target.value = ""; // so that the same file can be chosen again
});

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files") || !element.closest("[role=tabpanel]").offsetParent) return;
    event.preventDefault();
    element.querySelector(".drop").classList.toggle("ready", name === "dragover");
    if (name === "drop") sendAll([...event.dataTransfer.files]);
  });
}
