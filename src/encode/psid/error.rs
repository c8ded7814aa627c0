//! Why tunes cannot be written as a `.sid` file.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unfit {
    #[error("it is for the VIC-20, and the format holds only C64 programs")]
    Vic20,
    #[error("it is a recording of a program as played, with no driver known that could be called")]
    Played,
    #[error("it is played by lines of BASIC, with no driver that could be called")]
    Basic,
    #[error("it takes a step that only a running program can, such as loading or pressing keys")]
    Step,
    #[error("the format has one clock for tempo and pitch, so the two cannot differ")]
    Pitch,
    #[error("its play routine is called more slowly than a timer can count")]
    Rate,
    #[error("one .sid file holds up to 256 tunes of one part")]
    SeveralParts,
    #[error("it leaves no room in memory for a driver")]
    NoRoom,
    #[error("the tunes need different bytes at ${0:04X}: export them one by one")]
    Clash(u16),
    #[error("taken out of its game, {0} plays differently")]
    Differs(String),
}
