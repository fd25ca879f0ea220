package causes

const wantSilence = "no sounding was taken"
